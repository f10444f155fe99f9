package dev.sheaf.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes that are found before Kafka is contacted. */
class EarlyChecksTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | work --concurrency 0                | concurrency must be from 1
          2 | work --timeout 30                   | write a number and a unit
          2 | work --queues ,                     | names no queue
          2 | work --queues a*                    | may not hold
          2 | enqueue --namespace a.b             | namespace "a.b" must be
          2 | enqueue --tenant=                   | --tenant is empty
          2 | enqueue --tenant-path account       | is not a path
          2 | enqueue --tenant a --tenant-path .b | cannot go together
          2 | dev --kafka-port 70000              | not a port
          2 | dev --threads 0                     | threads
          2 | serve --source-topics *.shop        | "*.shop" is not a regular expression
          2 | topics plan --read-topics shop.*    | "shop.*" must name one topic
          2 | serve --http-host 0.0.0.0           | --http-token
          2 | jobs delete                         | --all
          2 | jobs delete --status failed --yes   | the statuses are scheduled, ready
          2 | jobs delete --status ded --yes      | did you mean dead
          2 | jobs delete --queue , --yes         | --queue
          2 | jobs delete --status dead           | --yes
          2 | jobs list --limit 0                 | --limit
          1 | jobs get nonsense                   | not a job id
          1 | enqueue --command-config no.such    | no.such, named by --command-config: no such file
          1 | enqueue no.such                     | cannot read no.such: no such file
          1 | serve --state-dir pom.xml --http-port 0 | cannot use state directory pom.xml
          1 | config apply no.such                | cannot read no.such: no such file
          1 | config apply - --prune              | standard input: the configuration is empty
          1 | dev --config pom.xml                | pom.xml: line
          2 | config delete queues                | NAME
          1 | demo .                              | it is a directory
          1 | work -- no-such-program             | it is not on PATH
          1 | work -- ./pom.xml                   | it is not an executable file
          """)
  void mistakeIsNamed(int status, String args, String cause) {
    assertThat(Ran.of(Map.of(), "", args.split(" ")).exitedWith(status).err()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          security.protocol=SSL ssl.truststore.location=no.such | cannot read no.such, which the Kafka
          sasl.client.callback.handler.class=com.example.Login  | SHEAF_CLASSPATH
          """)
  void fileOrClassThatThePropertiesNeedIsNamed(String lines, String cause) throws IOException {
    Path file = Files.writeString(directory.resolve("properties"), lines.replace(' ', '\n'));
    assertThat(Ran.of(Map.of(), "", "queues", "--command-config=" + file).exitedWith(1).err())
        .contains(cause);
  }

  @Test
  void tokenEndpointsRefusalIsNotBlamedOnKafka() throws IOException {
    HttpServer endpoint = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    endpoint.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    String url = "http://127.0.0.1:" + endpoint.getAddress().getPort() + "/token";
    String properties =
        """
        security.protocol=SASL_PLAINTEXT
        sasl.mechanism=OAUTHBEARER
        sasl.oauthbearer.token.endpoint.url=%1$s
        sasl.login.callback.handler.class=%2$s.OAuthBearerLoginCallbackHandler
        sasl.jaas.config=%2$s.OAuthBearerLoginModule required clientId="a" clientSecret="b";
        """
            .formatted(url, "org.apache.kafka.common.security.oauthbearer");
    String config = "--command-config=" + Files.writeString(directory.resolve("oauth"), properties);
    String allowList = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    endpoint.start();
    try {
      assertThat(Ran.of(Map.of(), "", "queues", config).exitedWith(1).err()).contains(allowList);

      System.setProperty(allowList, url);
      assertThat(Ran.of(Map.of(), "", "queues", config).exitedWith(1).err())
          .contains("SASL login", "401")
          .doesNotContain("Kafka at", ".java:");
    } finally {
      System.clearProperty(allowList);
      endpoint.stop(0);
    }
  }

  @Test
  void spaceBesideACommaIsDroppedAndAnyOtherIsPointedOut() {
    assertThat(Ran.of(Map.of(), "", "work", "--queues", "a , b ", "--", "no-such-program").err())
        .startsWith("The spaces in \"b \" are part of the queue's name.\n");
  }

  @Test
  void scriptThatCannotStartIsFoundBeforeAnyJobIsTaken() throws IOException {
    assertThat(workWith("#!/bin/sh\r\n")).contains("carriage return");
    assertThat(workWith("#!/no/such/shell -e\n")).contains("names /no/such/shell: no such file");
    assertThat(workWith("#!/usr/bin/env python0\n")).contains("names python0: it is not on PATH");
  }

  private String workWith(String text) throws IOException {
    Path script = Files.writeString(directory.resolve("handler"), text);
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return Ran.of(Map.of(), "", "work", "--", script.toString()).exitedWith(1).err();
  }
}

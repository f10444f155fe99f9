package dev.sheaf.cli.internal.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.cli.internal.console.CommandFailure;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16LE,false", "ISO-8859-1,false"})
  void everyEncodingGivesTheSameProperties(String encoding, boolean mark) throws IOException {
    String text = "security.protocol=SSL\r\n# Zürich\r\nssl.key.password = sésame";

    assertThat(load((mark ? "\uFEFF" : "") + text, encoding))
        .isEqualTo(Map.of("security.protocol", "SSL", "ssl.key.password", "sésame"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bootstrap.server=s3cret:9092            | "bootstrap.server"; write bootstrap.servers=
          security.protocl=s3cret                 | write security.protocol=
          SECURITY_PROTOCOL=s3cret                | write security.protocol=
          {"security.protocol": "s3cret"}         | write security.protocol=
          ssl.truststore.location=C:\\users\\s3cret | a backslash starts an escape
          """)
  void lineThatKafkaWouldMisreadIsRefusedWithoutItsValue(String line, String cause) {
    assertThatThrownBy(() -> load(line, "UTF-8"))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void otherNamesAreLeftToKafka() throws IOException {
    assertThat(load("security.providers=a\nbootstrap.controllers=b\nmy.plugin=c", "UTF-8"))
        .hasSize(3);
  }

  private Properties load(String text, String encoding) throws IOException {
    return ConfigFile.load(
        Files.writeString(directory.resolve("kafka.properties"), text, Charset.forName(encoding)));
  }
}

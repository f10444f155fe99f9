package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CronRoutesIT {
  private static final String YEARLY =
      "{'name':'%s','expression':'0 0 1 1 *','job':{'type':'t','queue':'q','payload':1.10}}";

  private static Sheaf sheaf;
  private static Api api;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
    api = new Api(sheaf, 0);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @BeforeEach
  void deleteAll() {
    api.delete("/crons").is(200);
  }

  @Test
  void groupIsPutPausedAndDeleted() {
    String path = "/crons/a%2Fb%20%C3%A9+";
    JsonNode group =
        send("PUT", path, "{'timezone':'Asia/Tokyo','entries':[%s,%s]}", yearly("z"), yearly("a"))
            .is(200);
    assertThat(group.get("name").asText()).isEqualTo("a/b é+");
    assertThat(group.findValuesAsText("name")).containsExactly("a/b é+", "z", "a");
    assertThat(group.at("/entries/0").properties())
        .extracting(Map.Entry::getKey)
        .containsExactly("name", "expression", "paused", "job", "next_enqueue_at");
    assertThat(group.at("/entries/0/job/payload")).hasToString("1.10");
    assertThat(Instant.ofEpochMilli(group.at("/entries/0/next_enqueue_at").asLong()).toString())
        .endsWith("-12-31T15:00:00Z");
    assertThat(api.send("PUT", path, Json.text(group)).is(200)).isEqualTo(group);
    assertThat(api.get("/crons").is(200)).hasToString("{\"crons\":[\"a/b é+\"]}");

    assertThat(send("PATCH", path, "{'paused':true}").is(200).get("paused_at").asLong())
        .isPositive();
    JsonNode replaced = send("PUT", path, "{'entries':[%s]}", yearly("a")).is(200);
    assertThat(replaced.get("paused").asBoolean()).isTrue();
    assertThat(replaced.has("timezone")).isFalse();
    assertThat(replaced.get("entries")).hasSize(1);
    assertThat(api.get(path).is(200)).isEqualTo(replaced);
    assertThat(send("PATCH", path, "{'paused':false}").is(200).has("resumed_at")).isTrue();

    api.delete(path).is(204);
    api.delete(path).fails(404, "no cron group \"a/b é+\"");
    api.get(path).is(404);
    send("PATCH", path, "{'paused':true}").is(404);
  }

  @Test
  void patchedZoneMovesTheEntriesThatInheritIt() {
    String own = yearly("own").replace("'job'", "'timezone':'Etc/GMT-1','job'");
    send("PUT", "/crons/g", "{'entries':[%s,%s]}", yearly("inherits"), own).is(200);
    assertThat(hoursOfNextTicks("{'timezone':'Asia/Tokyo','paused':true}")).containsExactly(15, 23);
    send("PATCH", "/crons/g", "{'timezone':'Tokyo','paused':false}").fails(400, "Asia/Tokyo");
    assertThat(hoursOfNextTicks("{}")).containsExactly(15, 23);
    assertThat(hoursOfNextTicks("{'timezone':null}")).containsExactly(0, 23);
    assertThat(api.get("/crons/g").is(200).get("paused").asBoolean()).isTrue();
    send("PATCH", "/crons/g/entries/own", "{'timezone':'UTC'}").fails(400, "timezone");
    send("PATCH", "/crons/none", "{'timezone':'UTC'}").is(404);
  }

  @Test
  void entriesAreChangedOneByOne() {
    String entry = "/crons/g/entries/x%2Fy";
    send("POST", "/crons/g/entries", yearly("x/y")).is(201);
    send("POST", "/crons/g/entries", yearly("x/y")).fails(409, "already");
    send("PUT", "/crons/h/entries/a", yearly("a")).is(200);
    send("PUT", entry, yearly("other")).fails(400, "name is \"other\"");
    assertThat(send("PATCH", entry, "{'paused':true}").is(200).get("paused").asBoolean()).isTrue();
    assertThat(send("PUT", entry, yearly("x/y")).is(200)).isEqualTo(api.get(entry).is(200));
    assertThat(api.get("/crons/g").is(200).findValuesAsText("paused"))
        .containsExactly("false", "true");
    api.delete(entry).is(204);
    api.delete(entry).fails(404, "no entry \"x/y\"");
    send("PATCH", entry, "{'paused':true}").is(404);
    assertThat(api.get("/crons/g").is(200).get("entries")).isEmpty();
    assertThat(api.delete("/crons").is(200)).hasToString("{\"deleted\":2}");
  }

  @Test
  void mistakesAreRefusedWithTheirField() {
    Map.of(
            "",
            "not valid JSON",
            "[]",
            "must be an object",
            "{}",
            "entries is required",
            "{'entries':[],'timzone':'UTC'}",
            "did you mean \"timezone\"",
            "{'entries':[],'timezone':'Berlin'}",
            "did you mean \"Europe/Berlin\"",
            "{'entries':[" + yearly("a").replace("1 1", "30 2") + "]}",
            "would never fire",
            "{'entries':[" + yearly("a").replace("'queue'", "'priority'") + "]}",
            "entries[0] (\"a\"): job: priority")
        .forEach((body, cause) -> send("PUT", "/crons/bad", body).fails(400, cause));
    send(
            "PUT",
            "/crons/bad/entries/a",
            yearly("a").replace("1.10", "'" + "x".repeat(1 << 20) + "'"))
        .fails(413, "the limit is 750000");
    send("PATCH", "/crons/bad", "{'paused':'yes'}").fails(400, "paused");
    assertThat(api.get("/crons").is(200).get("crons")).isEmpty();
  }

  @Test
  void entryPutAsMessagePackTicksIntoAJob() {
    JsonNode entry =
        Json.read(
            "{\"expression\":\"* * * * * *\",\"job\":{\"type\":\"t\",\"queue\":\"ticks\",\"payload\":1}}");
    String path = "/crons/g/entries/often";
    api.send(
            "PUT", path, Format.MSGPACK.write(entry), Map.of("Content-Type", "application/msgpack"))
        .is(200);
    Sheaf.eventually().until(() -> api.count("queue=ticks") > 0);
    assertThat(api.get(path).is(200).has("last_enqueue_at")).isTrue();
    assertThat(sheaf.metric("sheaf.cron.ticks")).isPositive();
  }

  @Test
  void commandPutsListsPausesAndDeletes() throws IOException {
    String page = Files.readString(Path.of("..", "docs", "schedules.md"));
    String file = page.substring(page.indexOf("```yaml\n") + 8).split("```", 2)[0];
    assertThat(crons(file, "put reports -").succeeded().out())
        .containsPattern(
            "reports +sales +30 6 \\* \\* MON-FRI +Europe/Berlin +report +running +20");
    assertThat(crons(file.replace("30 6", "30 25"), "put reports -").exitedWith(1).err())
        .contains("standard input: entries[0] (\"sales\")", "the hour must be from 0 to 23");
    assertThat(crons(file.replace("type:", "typ:"), "put reports -").exitedWith(1).err())
        .contains("job: unknown field \"typ\"");
    assertThat(crons("", "pause reports").succeeded().out()).contains("group paused");
    String shown = crons("", "get reports --json").succeeded().out();
    assertThat(crons(shown, "put reports - --json").succeeded().out()).isEqualTo(shown);
    assertThat(crons("", "resume reports").succeeded().out()).doesNotContain("paused");
    assertThat(crons("", "pause reports none").exitedWith(1).err()).contains("no entry \"none\"");
    crons("", "delete reports sales").succeeded();
    assertThat(crons("", "--json").succeeded().jsonLines())
        .singleElement()
        .satisfies(
            group ->
                assertThat(group.findValuesAsText("name")).containsExactly("reports", "sweep"));
    Sheaf.eventually().until(() -> sheaf.metric("sheaf.cron.entries") == 1);
    crons("", "delete reports").succeeded();
    crons("", "delete reports").exitedWith(1);
    crons("", "delete").exitedWith(2);
  }

  private static Ran crons(String input, String args) {
    return Ran.of(sheaf.environment(), input, ("crons " + args).split(" "));
  }

  private static List<Integer> hoursOfNextTicks(String patch) {
    return send("PATCH", "/crons/g", patch).is(200).findValues("next_enqueue_at").stream()
        .map(at -> Instant.ofEpochMilli(at.asLong()).atOffset(ZoneOffset.UTC).getHour())
        .toList();
  }

  private static String yearly(String name) {
    return YEARLY.formatted(name);
  }

  private static Api.Answered send(String method, String path, String body, Object... arguments) {
    return api.send(method, path, body.formatted(arguments).replace('\'', '"'));
  }
}

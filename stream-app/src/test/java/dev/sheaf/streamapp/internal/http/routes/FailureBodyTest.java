package dev.sheaf.streamapp.internal.http.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureBodyTest {
  private static final long NOW = 1_800_000_000_000L;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'message':'m','kill':false,'snooze':false} | FAILED | 0",
        "{'message':'m','retry_at':1800000005000} | FAILED | 1800000005000",
        "{'message':'m','kill':true} | KILLED | 0",
        "{'snooze':'30s'} | SNOOZED | 30000",
        "{'throttle':'30s','message':'429','kill':false,'snooze':false} | THROTTLED | 30000",
        "{'throttle_tenant':'PT1M','throttle':null} | TENANT_THROTTLED | 60000",
        "{'snooze':true,'retry_at':1800000005000} | SNOOZED | 5000"
      })
  void bodyNamesTheOutcome(String body, Outcome.Kind kind, long time) {
    Outcome outcome = parse(body).own();
    assertThat(outcome.kind()).isEqualTo(kind);
    assertThat(outcome.time()).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{} | message is required",
        "{'mesage':'m'} | did you mean",
        "{'snooze':30} | unit",
        "{'throttle':30} | unit",
        "{'throttle_tenant':true} | throttle_tenant true is not a valid duration",
        "{'throttle':'1s','throttle_tenant':'1s'} | throttle_tenant and throttle exclude",
        "{'throttle':'1s','snooze':'1s'} | throttle and snooze exclude",
        "{'throttle_tenant':'1s','kill':true} | throttle_tenant and kill exclude",
        "{'throttle':'1s','retry_at':1800000005000} | throttle and retry_at exclude",
        "{'snooze':true} | either a duration",
        "{'snooze':'1s','kill':true} | exclude each other",
        "{'message':'m','retry_at':1800000000} | seconds",
        "{'message':'m','retry_items':[0]} | token is required",
        "{'message':'m','token':'0'} | token must be",
        "{'message':'m','token':'1','retry_items':[]} | name no item",
        "{'message':'m','token':'1','retry_items':[0.5]} | item indexes",
        "{'message':'m','token':'1','retry_items':[-1]} | item indexes",
        "{'message':'m','token':'1','retry_items':[2000000000]} | item indexes",
        "{'message':'m','token':'1','reject_items':[{'reason':'r'}]} | item indexes",
        "{'message':'m','token':'1','retry_items':[1],'reject_items':[1]} | both name item 1"
      })
  void doubtfulBodyIsRefused(String body, String cause) {
    assertThatThrownBy(() -> parse(body)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  @Test
  void anyValueServesAsText() {
    FailureBody report =
        parse(
            "{'message':{'code':7},'error_type':503,'backtrace':['a.rb:1','caf\\udce9 😀'],"
                + "'token':'1','reject_items':[{'index':0,'reason':false}]}");

    assertThat(report.own().failure())
        .isEqualTo(new Failure("{\"code\":7}", "503", "a.rb:1\ncaf\uFFFD 😀"));
    assertThat(report.reject()).containsEntry(0, "false");
  }

  @Test
  void unnamedItemsAreDoneAndReasonsFollowTheirIndexes() {
    FailureBody report =
        parse(
            "{'message':'m','token':'9','retry_items':['1'],'reject_items':[{'index':4,'reason':'r'},2.0]}");

    Verdicts verdicts = report.outcomeFor(5).verdicts();

    assertThat(verdicts.done().stream()).containsExactly(0, 3);
    assertThat(verdicts.reject().stream()).containsExactly(2, 4);
    assertThat(verdicts.reasons()).containsExactly("m", "r");
    assertThatThrownBy(() -> report.outcomeFor(4)).hasMessageContaining("no item 4");
  }

  private static FailureBody parse(String body) {
    return FailureBody.parse(Json.read(body.replace('\'', '"')), NOW);
  }
}

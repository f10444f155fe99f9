package dev.sheaf.bench.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void targetsAreJudgedByMediansAndOnlyIfMeasured() {
    Figures figures = new Figures();
    DoubleStream.of(900, 100, 200).forEach(value -> figures.add("base", value));
    DoubleStream.of(90, 70).forEach(value -> figures.add("own", value));
    List<Target> targets =
        List.of(
            Target.atLeast("own", 0.4, "base"),
            Target.atMost("own", 79, null),
            Target.atLeast("own", 1, "absent"));

    assertThat(Json.read(new Report(figures, targets, List.of("lossy")).json()))
        .isEqualTo(
            Json.read(
                """
        {"base":200,"own":80,"ranges":{"base":[100,900],"own":[70,90]},
         "targets":[{"target":"own / base >= 0.4","achieved":0.4,"met":true},
                    {"target":"own <= 79","achieved":80,"met":false}],
         "failed":["lossy"]}
        """));
  }
}

package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Gives each target to Jazzer for {@code sheaf.fuzz.seconds}. It runs only when named, with {@code
 * -Dtest=Fuzz}. The corpus, the log and any failing input are in {@code target/fuzz}.
 */
class Fuzz {
  @ParameterizedTest
  @EnumSource
  void jazzerFindsNothing(FuzzTarget target) throws Exception {
    int seconds = Integer.getInteger("sheaf.fuzz.seconds", 20);
    Path folder = Path.of("target", "fuzz", target.name().toLowerCase(Locale.ROOT));
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<byte[]> seeds = target.seeds.get();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }

    List<String> output =
        ChildJvm.run(
            folder.resolve("jazzer.log"),
            Duration.ofSeconds(seconds + 120L),
            "-Xmx256m",
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + target.entry.getName(),
            "--instrumentation_includes=dev.sheaf.**",
            "--custom_hook_includes=dev.sheaf.**",
            "--reproducer_path=" + folder,
            "-artifact_prefix=" + folder + "/",
            "-max_total_time=" + seconds,
            "-timeout=10",
            corpus.toString());

    List<String> summary = output.stream().filter(line -> line.startsWith("Done ")).toList();
    assertThat(summary).hasSize(1);
    System.out.println(target + ": " + summary.get(0));
  }
}

package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The README and the manual show only Java that is compiled here, and enqueues that are valid. */
class DocsTest {
  private static final Path ROOT = Path.of("..");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void pageShowsWhatWorksAndLinksToWhatExists(Path page) throws IOException {
    String text = Files.readString(page);
    String compiled = squeeze(sources());
    assertThat(find(text, "(?s)```java\n(.*?)```").flatMap(block -> Stream.of(block.split("\n\n"))))
        .allMatch(part -> compiled.contains(squeeze(part)), "in examples");
    find(text, "(?s)```json\n(\\{\"type\".*?)```").forEach(Enqueue::fromJson);
    assertThat(find(text, "\\]\\(([^)#:]+)(?:#[^)]*)?\\)").map(page::resolveSibling))
        .allMatch(Files::exists, "an existing file");
  }

  private static Stream<String> find(String text, String regex) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
  }

  private static String sources() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of("."))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
        all.append(Files.readString(file));
      }
    }
    return all.toString();
  }

  private static String squeeze(String code) {
    return code.replaceAll("\\s+", "");
  }
}

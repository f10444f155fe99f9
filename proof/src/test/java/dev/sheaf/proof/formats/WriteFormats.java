package dev.sheaf.proof.formats;

import static dev.sheaf.proof.formats.FormatFiles.HEX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Writes the files of a new version. It runs only when named, with {@code -Dtest=WriteFormats}. */
class WriteFormats {
  @Test
  void writeTheFilesOfThisVersion() throws Exception {
    Path folder = FormatFiles.LATEST.folder();
    assertThat(folder)
        .as("a version's files never change; give FormatFiles.LATEST a new name first")
        .doesNotExist();
    Files.createDirectories(folder);
    Files.write(folder.resolve("store.txt"), lines(StoredJobs.build().store()));
    Files.write(folder.resolve("journal.txt"), lines(StoredJobs.journalled()));
    Files.write(
        folder.resolve("messages.txt"),
        Messages.all().entrySet().stream()
            .map(entry -> entry.getKey() + " " + HEX.formatHex(entry.getValue().bytes()))
            .toList());
    Files.write(folder.resolve("tags.txt"), Tags.all());
    Files.write(
        folder.resolve("keys.jsonl"),
        Placement.ENQUEUES.stream().map(Placement::of).map(Json::text).toList());
  }

  private static List<String> lines(Map<byte[], byte[]> store) {
    return store.entrySet().stream()
        .map(entry -> HEX.formatHex(entry.getKey()) + " " + HEX.formatHex(entry.getValue()))
        .toList();
  }
}

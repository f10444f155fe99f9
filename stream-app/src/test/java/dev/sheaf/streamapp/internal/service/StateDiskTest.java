package dev.sheaf.streamapp.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDBException;

class StateDiskTest {
  @TempDir Path directory;

  @Test
  void checkLeavesNothingBehindAndNamesADirectoryThatCannotBeMade() throws IOException {
    new StateDisk(directory).check();
    assertThat(directory).isEmptyDirectory();

    Path file = Files.createFile(directory.resolve("file"));
    assertThatThrownBy(new StateDisk(file)::check)
        .hasMessageStartingWith("cannot use state directory " + file);
  }

  @Test
  void fullDiskIsNamedWhetherRocksDbOrStreamsMetIt() {
    for (Exception full :
        new Exception[] {
          new RocksDBException("While appending to file: 000012.sst: No space left on device"),
          new IOException("No space left on device")
        }) {
      Throwable failure = new StreamsException(new ProcessorStateException("in a store", full));
      assertThat(new StateDisk(directory).explain(failure).orElseThrow())
          .hasMessageStartingWith("the disk of state directory " + directory + " is full");
    }
  }

  @Test
  void failureOfKafkaIsNotTheDisks() {
    StateDisk disk = new StateDisk(directory);
    assertThat(disk.explain(new KafkaException(new IOException("Connection reset")))).isEmpty();
    assertThat(disk.explain(new ProcessorStateException(new TopicAuthorizationException("no"))))
        .isEmpty();
  }
}

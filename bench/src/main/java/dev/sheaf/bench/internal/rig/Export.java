package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.JobKind;
import dev.sheaf.client.internal.bind.Binding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;

/** A large payload. Its bytes are mostly in {@code text} or in {@code rows}, by its shape. */
public record Export(int number, String text, List<Row> rows) {
  public static final JobKind<Export> KIND = JobKind.of("export", Export.class).queue("export");

  private static final int ROW_BYTES = 256;

  /** What JSON costs by the byte depends on how many values the bytes hold. */
  public enum Shape {
    /** One string, as of a document. */
    TEXT,
    /** Objects of about 250 bytes, as of a table. */
    ROWS
  }

  /** One row of a table. */
  public record Row(long id, String name, boolean active, String notes) {}

  /** The same every time, and of exactly {@code bytes} as JSON while its number has one digit. */
  public static Export of(Shape shape, int bytes) throws IOException {
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    while (shape == Shape.ROWS && rows.size() < bytes / ROW_BYTES) {
      rows.add(
          new Row(
              1_000_000 + rows.size(), text(random, 20), random.nextBoolean(), text(random, 180)));
    }
    return new Export(0, text(random, bytes - new Export(0, "", rows).json().length), rows);
  }

  public Export numbered(int other) {
    return new Export(other, text, rows);
  }

  public byte[] json() throws IOException {
    return Binding.DEFAULT_MAPPER.writeValueAsBytes(this);
  }

  /** Differs if anything but the number does. */
  public int checksum() {
    return 31 * text.hashCode() + rows.hashCode();
  }

  private static String text(Random random, int length) {
    byte[] noise = new byte[length * 3 / 4 + 3];
    random.nextBytes(noise);
    return Base64.getEncoder().encodeToString(noise).substring(0, length);
  }
}

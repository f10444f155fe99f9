package dev.sheaf.cli.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnqueueReaderTest {
  private static final String MARK = Character.toString(0xfeff);
  private static final String A = "{\"queue\":\"é😀\",\"n\":1.10}";
  private static final String B = "{\"queue\":\"b\"}";
  private static final String RICH =
      "{\"queue\":\"r\",\"p\":{\"to\":[{\"in\":1},{\"in\":[true,-2e+3]},{\"in\":3}],\"s\":\"a\\\"b\"},"
          + "\"batch\":{\"in\":null}}";

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void readsEveryEncodingAndLineEnd(String encoding) throws IOException {
    for (String mark : List.of("", MARK)) {
      for (String end : List.of("\n", "\r\n", "\r")) {
        byte[] file = (mark + A + end + end + mark + B).getBytes(Charset.forName(encoding));
        assertThat(read(new ByteArrayInputStream(file))).containsExactly("1 " + A, "3 " + B);
        assertThat(read(byteByByte(file))).containsExactly("1 " + A, "3 " + B);
      }
    }
    byte[] large = (A + "\n").repeat(9000).getBytes(Charset.forName(encoding));
    assertThat(read(new ByteArrayInputStream(large))).hasSize(9000).allMatch(e -> e.endsWith(A));
  }

  @Test
  void readsArraysPrettyObjectsAndObjectsRunTogether() throws IOException {
    String pretty = indented(RICH, "  ");
    assertThat(read("[" + A + ",\n" + B + "][]" + A + B + "\n" + pretty))
        .containsExactly("1 " + A, "2 " + B, "2 " + A, "2 " + B, "3 " + pretty);
    assertThat(read("")).isEmpty();
    assertThat(read(MARK + " \n")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-32BE"})
  void deliversAnEntryWithoutWaitingForMore(String encoding) throws IOException {
    InputStream silent =
        new InputStream() {
          @Override
          public int read() {
            throw new AssertionError("waited for more input");
          }
        };
    for (String text : List.of(B, "[" + B + ",", "{\"cut\n" + B, "{\"a\":}\n" + B)) {
      byte[] sent = text.getBytes(Charset.forName(encoding));
      EnqueueReader reader =
          new EnqueueReader(new SequenceInputStream(new ByteArrayInputStream(sent), silent));
      if (text.contains("\n")) {
        assertThat(reader.next()).isInstanceOf(Entry.Refusal.class);
      }
      assertThat(show(reader.next())).endsWith(B);
    }
  }

  @Test
  void lineCutAnywhereCostsOnlyThatLine() throws IOException {
    for (int length = 1; length < RICH.length(); length++) {
      String cut = RICH.substring(0, length);
      assertThat(outline(A + "\n" + cut + "\n" + B + "\n" + A))
          .as(cut)
          .containsExactly("1 " + A, "2 !", "3 " + B, "4 " + A);
      assertThat(outline(cut + "\n" + B)).as(cut).containsExactly("1 !", "2 " + B);
      assertThat(values("[\n  " + cut + "\n  " + B + ",\n  " + A + "\n]"))
          .as(cut)
          .containsExactly(B, A);
    }
  }

  @Test
  void prettyObjectCutAnywhereCostsOnlyThatObject() throws IOException {
    String pretty = indented(RICH, "  ");
    for (int length = 1; length < pretty.length(); length++) {
      String cut = pretty.substring(0, length);
      assertThat(values(cut + "\n" + pretty + "\n" + B)).as(cut).containsExactly(pretty, B);
    }
  }

  @Test
  void anyCharacterLostFromAPrettyObjectFreesNoInnerObject() throws IOException {
    String pretty = indented(RICH, "  ");
    for (int i = 0; i < pretty.length(); i++) {
      String damaged = pretty.substring(0, i) + pretty.substring(i + 1);
      List<String> expected = isJson(damaged) ? List.of(damaged, B) : List.of(B);
      assertThat(values(damaged + "\n" + B)).as(damaged).isEqualTo(expected);
      String array = "[\n" + (damaged + ",\n" + B).indent(2) + "]";
      assertThat(values(array)).as(array).hasSameSizeAs(expected).endsWith(B);
    }
  }

  @Test
  void brokenObjectWithoutIndentationFreesNoInnerObject() throws IOException {
    for (String broken :
        List.of(
            indented(RICH, "").replace("true", "True"),
            indented(RICH, "").replace("},\n{", "}\n{"),
            "{\"to\":[\n{\"in\":1},\n{\"in\":,},\n{\"in\":3}\n]}")) {
      assertThat(values(broken + "\n" + B)).as(broken).containsExactly(B);
      assertThat(values("[\n" + broken + ",\n" + B + "\n]")).as(broken).containsExactly(B);
    }
  }

  @Test
  void braceTooManyDoesNotPassHalfAnEnqueue() throws IOException {
    assertThat(outline("{\"queue\":\"a\",\"p\":{}},\"batch\":{\"limit\":1}}\n" + B))
        .containsExactly("1 !", "2 " + B);
  }

  @Test
  void brokenElementsOnOneLineCostOnlyThemselves() throws IOException {
    assertThat(outline("[1,\"x\",{\"a\":,\"b\":[{}]}," + B + ",[" + A + "]]"))
        .containsExactly("1 !", "1 !", "1 !", "1 " + B, "1 !");
    assertThat(outline("{\"a\":}" + B)).containsExactly("1 !", "1 " + B);
  }

  @Test
  void refusalsSayWhatIsWrongAndHowMuchWasSkipped() throws IOException {
    assertThat(read("title\n{'a':1}\n{\n  \"a\": 01\n}\n{\"a\":\n" + B + "\n[" + B))
        .containsExactly(
            "1 ! expected a JSON object but found 'title'",
            "2 ! a single quote is not expected after `{`",
            "3 ! '01' is not expected after `{ \"a\":` on line 4 (lines 3 to 5 were skipped)",
            "6 ! the object is not closed; it may have been cut short",
            "7 " + B,
            "8 " + B,
            "8 ! the input ends inside the array that starts on line 8;"
                + " it may have been cut short");
    assertThat(read("// " + B + "\n{\"a\":NaN}"))
        .containsExactly(
            "1 ! expected a JSON object but found a comment",
            "2 ! 'NaN' is not expected after `{\"a\":`");
    assertThat(read("[{\"a\":[1," + B + "]").get(0)).endsWith("nothing after it could be read");
  }

  @Test
  void aWrappingAroundEnqueuesIsNamed() throws IOException {
    assertThat(read("\"{\\\"queue\\\":{}}\"\n" + B))
        .containsExactly(
            "1 ! expected a JSON object but found a string that holds one; unquote it, as with jq -r",
            "2 " + B);
    assertThatThrownBy(() -> read(new ByteArrayInputStream(new byte[] {0x1f, (byte) 0x8b, 8})))
        .hasMessageContaining("gzip");
    assertThatThrownBy(() -> read("\0\0\0\0\7" + B)).hasMessageContaining("schema registry");
  }

  @Test
  void textThatIsNotUnicodeIsRefusedNeverReplaced() throws IOException {
    byte[] latin = ("{\"a\":\"café\"}\n" + B).getBytes(ISO_8859_1);
    assertThat(read(new ByteArrayInputStream(latin)))
        .containsExactly("1 ! the text is not valid UTF-8; save the file as UTF-8", "2 " + B);
    byte[] halfAPair = ("{\"a\":\"x\"}\n" + B).getBytes(UTF_16LE);
    halfAPair[13] = (byte) 0xd8;
    assertThat(read(new ByteArrayInputStream(halfAPair)))
        .containsExactly("1 ! the text is not valid UTF-16LE; save the file as UTF-8", "2 " + B);
  }

  @Test
  void replacementCharacterThatTheFileHoldsIsKept() throws IOException {
    String entry = "{\"a\":\"\uFFFD\"}";
    assertThat(read(entry)).containsExactly("1 " + entry);
  }

  @Test
  void oversizedAndOverdeepEntriesAreRefusedAndReadingGoesOn() throws IOException {
    String file = "{\"a\":\"" + "x".repeat(300_000) + "\"}\n" + "{\"a\":".repeat(9000) + "\n" + B;
    assertThat(read(new EnqueueReader(new ByteArrayInputStream(file.getBytes(UTF_8)), 100_000)))
        .containsExactly(
            "1 ! the entry does not end within 100000 bytes; split or close it",
            "2 ! the entry nests more than 500 deep",
            "3 " + B);
  }

  @Test
  void agreesWithJacksonOnWhatIsJson() throws IOException {
    Random random = new Random(1);
    String alphabet = "{}[]\",:\\ 0-+.eEu\tx";
    for (int round = 0; round < 20_000; round++) {
      StringBuilder line = new StringBuilder(RICH);
      line.setCharAt(
          1 + random.nextInt(RICH.length() - 1),
          alphabet.charAt(random.nextInt(alphabet.length())));
      List<String> entries = read(line + "\n" + B);
      assertThat(entries.get(0).equals("1 " + line)).as("%s", line).isEqualTo(isJson("" + line));
      assertThat(entries).as("%s", line).endsWith("2 " + B);
    }
  }

  private static boolean isJson(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    try {
      Json.parse(bytes, 0, bytes.length);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static String indented(String compact, String step) {
    StringBuilder text = new StringBuilder();
    int depth = 0;
    for (char c : compact.toCharArray()) {
      if (c == '}' || c == ']') {
        text.append('\n').append(step.repeat(--depth));
      }
      text.append(c);
      if (c == '{' || c == '[' || c == ',') {
        text.append('\n').append(step.repeat(c == ',' ? depth : ++depth));
      }
    }
    return text.toString();
  }

  private static InputStream byteByByte(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1, length));
      }
    };
  }

  private static List<String> values(String text) throws IOException {
    return outline(text).stream()
        .filter(entry -> !entry.endsWith("!"))
        .map(entry -> entry.substring(entry.indexOf(' ') + 1))
        .toList();
  }

  private static List<String> outline(String text) throws IOException {
    return read(text).stream().map(entry -> entry.replaceFirst("^(\\d+ !).*", "$1")).toList();
  }

  private static List<String> read(String text) throws IOException {
    return read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static List<String> read(InputStream in) throws IOException {
    return read(new EnqueueReader(in));
  }

  private static List<String> read(EnqueueReader reader) throws IOException {
    List<String> entries = new ArrayList<>();
    for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
      entries.add(show(entry));
    }
    return entries;
  }

  private static String show(Entry entry) {
    return entry instanceof Entry.Value value
        ? entry.line() + " " + new String(value.json(), UTF_8)
        : entry.line() + " ! " + ((Entry.Refusal) entry).cause();
  }
}

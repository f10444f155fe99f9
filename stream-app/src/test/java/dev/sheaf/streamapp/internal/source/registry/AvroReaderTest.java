package dev.sheaf.streamapp.internal.source.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroReaderTest {
  private static final Schema ROW =
      schema(
          """
          {'type':'record','name':'Row','fields':[
            {'name':'id','type':'long'},{'name':'on','type':'boolean'},
            {'name':'note','type':['null','string','int']},
            {'name':'kind','type':{'type':'enum','name':'Kind','symbols':['A','B']}},
            {'name':'tags','type':{'type':'map','values':{'type':'array','items':['null','int']}}}]}""");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'long'                                                            | feffffffffffffffff01 | 9223372036854775807
          'float'                                                           | cdcccc3d             | 0.1
          'bytes'                                                           | 00ff                 | "AP8="
          {'type':'array','items':'bytes'}                                  | 020400ff00           | ["AP8="]
          ['null','string']                                                 | 0204c3a9             | "é"
          {'type':'long','logicalType':'timestamp-millis'}                  | d00f                 | 1000
          ['null',{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}]  | 0204fbe6    | -10.50
          ['null',{'type':'bytes','logicalType':'decimal','precision':12,'scale':10}] | 020200     | 0.0000000000
          {'type':'fixed','name':'F','size':9,'logicalType':'decimal','precision':20,'scale':0} | 010000000000000001 | 18446744073709551617
          {'type':'fixed','name':'F','size':16,'logicalType':'uuid'}        | 000102030405060708090a0b0c0d0e0f | "00010203-0405-0607-0809-0a0b0c0d0e0f"
          {'type':'fixed','name':'F','size':12,'logicalType':'duration'}    | 0100000002000000ffffffff | {"months":1,"days":2,"milliseconds":4294967295}
          {'type':'record','name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]} | 0604041a | 1.050
          """)
  void becomesPlainJson(String schema, String hex, String json) throws IOException {
    assertThat(Json.text(AvroReader.read(schema(schema), HexFormat.of().parseHex(hex), 0)))
        .isEqualTo(json);
  }

  @Test
  void bigDecimalKeepsItsOwnScale() throws IOException {
    Schema list = schema("{'type':'array','items':{'type':'bytes','logicalType':'big-decimal'}}");
    Schema item = list.getElementType();
    Object bytes =
        new Conversions.BigDecimalConversion()
            .toBytes(new BigDecimal("-1.250"), item, item.getLogicalType());

    assertThat(AvroReader.read(list, written(list, List.of(bytes), false), 0))
        .hasToString("[-1.250]");
  }

  @Test
  void readsWhatAvroWritesInBlocksOrNot() throws IOException {
    int row = 0;
    for (Object value : new RandomData(ROW, 200, 1L)) {
      // With no bytes and no floats, Avro's own text is the plain JSON.
      assertThat(Json.read(Json.text(AvroReader.read(ROW, written(ROW, value, row++ % 2 == 0), 0))))
          .isEqualTo(Json.read(GenericData.get().toString(value)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'string'                        | feffffff0f     | claims a length of 2147483647
          'string'                        | 02ff           | not UTF-8
          'double'                        | 00             | ends too early
          'int'                           | 0000           | more bytes follow
          ['null','int']                  | 04             | choice 2 of a union
          {'type':'array','items':'null'} | 8084af5f00     | claims more than
          {'type':'map','values':'null'}  | 040261026100   | repeats the key "a"
          {'type':'record','name':'R','fields':[{'name':'r','type':'R'}]} | 00 | nested more than 100
          """)
  void falseBytesAreRefusedWithTheCause(String schema, String hex, String cause) {
    assertThatThrownBy(() -> AvroReader.read(schema(schema), HexFormat.of().parseHex(hex), 0))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void damagedBytesGiveAValueOrARefusal() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (Object value : new RandomData(ROW, 2_000, 2L)) {
      byte[] bytes = written(ROW, value, false);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        assertThat(AvroReader.read(ROW, bytes, 0).size()).isEqualTo(5);
      } catch (IOException e) {
        assertThat(e.getMessage()).isNotBlank();
        refused++;
      }
    }
    assertThat(refused).isBetween(200, 1_900);
  }

  private static byte[] written(Schema schema, Object value, boolean inBlocks) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EncoderFactory encoders = new EncoderFactory().configureBlockSize(64);
    Encoder out =
        inBlocks
            ? encoders.blockingBinaryEncoder(bytes, null)
            : encoders.binaryEncoder(bytes, null);
    new GenericDatumWriter<>(schema).write(value, out);
    out.flush();
    return bytes.toByteArray();
  }

  private static Schema schema(String singlyQuoted) {
    return new Schema.Parser().parse(singlyQuoted.replace('\'', '"'));
  }
}

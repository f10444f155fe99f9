package dev.sheaf.streamapp.internal.http.take;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Format;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StreamedPackingTest {
  @Test
  void frameHoldsWhatThatOfASmallJobWould() {
    String json =
        """
        {"text":["", "é\\n😀", "%s"], "empty":[{}, []], "flags":[true, false, null],
         "whole":[0, -0, -129, 9223372036854775807, -9223372036854775808, 18446744073709551615,
           18446744073709551616, -9223372036854775809],
         "fractions":[1.0, 0.1, 1e-06, 1e999, -1e999]}"""
            .formatted("😀\\\"x".repeat(50_000));

    byte[] frame = StreamedPacking.frame(json.getBytes(UTF_8));

    assertThat(ByteBuffer.wrap(frame).getInt()).isEqualTo(frame.length - 4);
    assertThat(Format.MSGPACK.read(Arrays.copyOfRange(frame, 4, frame.length)))
        .isEqualTo(Format.MSGPACK.read(Format.MSGPACK.write(Json.read(json))));
  }
}

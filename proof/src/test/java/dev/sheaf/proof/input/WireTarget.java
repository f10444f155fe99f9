package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.RecordingOutlet;
import dev.sheaf.proof.formats.Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Any bytes are a message, malformed, or of a newer format. The input gets a right checksum, or
 * little would reach the decoders. What workers and clients may write also goes to its stage.
 */
public final class WireTarget {
  private static final int CHECKSUM_BYTES = 8;

  private WireTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    byte[] message = Frame.end(new Out().raw(input));
    for (Frame kind : Frame.values()) {
      assertThatThrownBy(() -> Messages.decode(kind, new Out().raw(input).fixed(-1).toBytes()))
          .isInstanceOf(MalformedException.class);
      try {
        Messages.decode(kind, message);
      } catch (MalformedException | NewerFormatException refused) {
        continue;
      }
      deliver(kind, message);
    }
  }

  static List<byte[]> seeds() {
    return Messages.all().values().stream()
        .map(sample -> Arrays.copyOf(sample.bytes(), sample.bytes().length - CHECKSUM_BYTES))
        .toList();
  }

  private static void deliver(Frame kind, byte[] message) {
    Topics topics = OneShard.TOPICS;
    if (kind == Frame.WORK_REQUEST) {
      long now = OneShard.START;
      Dispatcher dispatcher =
          new Dispatcher(
              new Layout(topics, 1, Set.of()), new RecordingOutlet(), OneShard.NO_FAILURES, now);
      byte[] offer = Messages.all().get("offer").bytes();
      dispatcher.receive(new Input(topics.offers(), 0, 0, now, offer, null), now);
      dispatcher.receive(new Input(topics.leases(), 0, 0, now, message, null), now);
      dispatcher.tick(now);
    } else if (kind == Frame.RESULTS || kind == Frame.REQUEST || kind == Frame.CLOCK_MARK) {
      // The samples name this job and its token.
      OneShard service = new OneShard();
      service.accept(
          """
          {"type":"t","payload":[1,2,3,4],"order_key":"o","batch":{"limit":4,"bisect":true}}""");
      service.lease("default");
      service.cluster.produce(
          kind == Frame.REQUEST ? topics.commands() : topics.results(), 0, message, null);
      service.cluster.drain(topics.replies()).forEach(Reply::decode);
      service.cluster.restart();
      service.lease("default");
    }
  }
}

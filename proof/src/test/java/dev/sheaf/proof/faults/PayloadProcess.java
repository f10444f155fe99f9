package dev.sheaf.proof.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.worker.Worker;
import java.util.Base64;
import java.util.Random;

/** The processes of {@link PayloadFaultsIT}. Arguments: the brokers, and then a role. */
public final class PayloadProcess {
  static final int ITEMS = 2_200;
  static final int CRASHES = 10;
  static final int CRASHED = 137;

  static final BatchKind<JsonNode, JsonNode> EVENTS =
      JobKind.of("event", JsonNode.class).queue("events").batch(".", JsonNode.class).limit(50);

  private PayloadProcess() {}

  /** 20 MB of text that differs from that of any other name. */
  static String text(String name) {
    byte[] noise = new byte[15_000_000];
    new Random(name.hashCode()).nextBytes(noise);
    return Base64.getEncoder().encodeToString(noise);
  }

  /** Its type and its queue are its name. */
  static Enqueue large(String name) {
    return Enqueue.of(name, text(name)).queue(name);
  }

  public static void main(String[] args) {
    Connection connection = Connection.to(args[0]).properties(ProcessRig.PATIENT);
    switch (args[1]) {
      case "producer" ->
          SheafClient.connect(connection.properties(ChunkTrap.SET))
              .enqueue(large("producer"))
              .join();
      case "worker" ->
          Worker.builder(connection.properties(ChunkTrap.SET))
              .pool("trapped")
              .queues("worker")
              .handleOthers(work -> work.kill("a trapped worker ran its handler"))
              .run();
      default -> resend(connection, Integer.parseInt(args[1]));
    }
  }

  /**
   * Sends from the first item on. Each life gets further than the last, and dies with enqueues that
   * Kafka has, some on their way and some unsent. Item 0 is a large payload.
   */
  private static void resend(Connection connection, int life) {
    int stride = ITEMS / (CRASHES + 1);
    SheafClient client = SheafClient.connect(connection);
    for (int item = 0; item < stride * (life + 1); item++) {
      client.enqueue(event(item));
      if (item == stride * life + stride / 2) {
        client.flush();
      }
    }
    if (life < CRASHES) {
      Runtime.getRuntime().halt(CRASHED);
    }
    client.close();
  }

  private static Enqueue event(int item) {
    ArrayNode list = Json.array();
    list.addObject().put("number", item).put("text", item == 0 ? "x".repeat(2_000_000) : "");
    return EVENTS.job(list).idempotencyKey("event-" + item);
  }
}

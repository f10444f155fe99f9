package dev.sheaf.protocol.internal.wire;

/**
 * Who asks for jobs.
 *
 * @param process random and new for each member of a pool's consumer group
 * @param lane tells apart the workers that share one member's mailbox, as HTTP streams do
 */
public record WorkerId(long process, int lane) {
  public static WorkerId read(In in) {
    return new WorkerId(in.fixed(), in.count());
  }

  public static void write(Out out, WorkerId id) {
    out.fixed(id.process).number(id.lane);
  }
}

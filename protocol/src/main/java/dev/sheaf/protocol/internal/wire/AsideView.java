package dev.sheaf.protocol.internal.wire;

/**
 * A record that a shard could not apply, and keeps until it is replayed or deleted.
 *
 * @param id shaped like a job's, and never equal to one
 * @param at when it was set aside
 * @param topic where it stood, with {@code offset}; the partition is the shard's number
 * @param holds what is in it, in words
 */
public record AsideView(JobId id, long at, String topic, long offset, String holds, String error) {
  public static AsideView read(In in) {
    return new AsideView(JobId.read(in), in.number(), in.text(), in.number(), in.text(), in.text());
  }

  public static void write(Out out, AsideView view) {
    JobId.write(out, view.id);
    out.number(view.at).text(view.topic).number(view.offset).text(view.holds).text(view.error);
  }
}

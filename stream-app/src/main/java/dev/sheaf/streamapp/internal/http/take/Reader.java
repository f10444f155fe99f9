package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.Mail;

/** The far end of a take stream. No method blocks or calls back. */
interface Reader {
  /** A job as the bytes to write. */
  byte[] frame(Mail.Leased job);

  byte[] heartbeat();

  /** Takes the whole frame, or else nothing, since the last one has not left yet. */
  boolean write(byte[] frame);

  void flush();

  boolean isGone();

  /** Ends the stream from this side. */
  void end();
}

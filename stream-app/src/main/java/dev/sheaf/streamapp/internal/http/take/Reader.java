package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.Mail;

/** The client that reads a take stream. No method blocks or calls back. */
interface Reader {
  /** A job as the bytes to write. Any thread may call it, without a lock. */
  byte[] frame(Mail.Leased job);

  byte[] heartbeat();

  /** Takes the whole frame, or returns false and takes nothing if the last one has not left. */
  boolean write(byte[] frame);

  void flush();

  boolean isGone();

  /** Ends the stream from this side. */
  void end();
}

package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.client.internal.chunk.JobLine;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import java.util.Arrays;

/** A job with a large payload as the body of one answer, written as for a stream: with no tree. */
public final class LargeJobBody {
  private LargeJobBody() {}

  public static byte[] of(JobView job, Format format) {
    byte[] line = JobLine.of(job, HttpJob::of);
    if (format == Format.JSON) {
      return line;
    }
    byte[] frame = StreamedPacking.frame(line);
    return Arrays.copyOfRange(frame, Integer.BYTES, frame.length);
  }
}

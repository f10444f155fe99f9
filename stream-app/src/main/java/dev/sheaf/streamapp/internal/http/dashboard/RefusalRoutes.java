package dev.sheaf.streamapp.internal.http.dashboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.Rejected;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.client.internal.query.ResendMarks;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Resend;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Pages of refused enqueues, and the marks of those that were sent again. A page marks a refusal
 * before it sends, and then adds the job or takes the mark back. Each change names the mark that
 * the page has seen, so of two operators only one gets to send.
 */
final class RefusalRoutes implements AutoCloseable {
  private static final int PAGE = 50;
  private static final String MARK = "/dashboard/api/rejected/{place}/resend";

  private final Channel channel;
  private final RejectedLog log;
  private final ResendMarks marks;
  private final SharedRead<RejectedLog.Newest> pages;

  RefusalRoutes(KafkaClients kafka, Channel channel) {
    this.channel = channel;
    this.log = new RejectedLog(kafka);
    this.marks = new ResendMarks(channel);
    this.pages =
        new SharedRead<>("refusals", kafka.connection().timeout(), () -> {}, Duration.ZERO);
  }

  List<Route> routes() {
    return List.of(
        Route.read("/dashboard/api/rejected", this::page).taking(List.of("before")),
        Route.post(MARK, call -> mark(call, wanted(call))).taking(List.of("seen", "at", "job")),
        Route.delete(MARK, call -> mark(call, Resend.NONE)).taking(List.of("seen")));
  }

  @Override
  public void close() {
    pages.close();
  }

  private CompletableFuture<Response> page(Call call) {
    List<Long> before = RejectedLog.cursor(call.query().text("before"));
    return pages
        .get(before, () -> log.newest(PAGE, before))
        .thenCompose(
            page ->
                marks
                    .of(page.records().stream().map(Rejected::place).toList())
                    .thenApply(resends -> Response.ok(DashboardJson.rejected(page, resends))));
  }

  /** A new mark's time differs from that of the one before, whatever this instance's clock says. */
  private Resend wanted(Call call) {
    long at = call.query().time("at");
    return new Resend(
        at != 0 ? at : Math.max(channel.now(), seen(call) + 1), call.query().id("job"));
  }

  private CompletableFuture<Response> mark(Call call, Resend resend) {
    String place = call.path("place");
    if (!place.matches("\\d{1,10}-\\d{1,19}-\\d{1,19}")) {
      throw new HttpFailure(404, "there is no refusal " + Json.quote(place));
    }
    ObjectNode body = DashboardJson.resend(resend);
    return marks.replace(place, seen(call), resend).thenApply(done -> Response.ok(body));
  }

  private static long seen(Call call) {
    return call.query().time("seen");
  }
}

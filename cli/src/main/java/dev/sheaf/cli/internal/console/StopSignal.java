package dev.sheaf.cli.internal.console;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * While open, turns SIGTERM and SIGINT into a request to stop, so that a command can wind down and
 * choose its exit status. Another signal, a second or more later, ends the process at once.
 *
 * <p>A shutdown hook could choose the status only by halting, which skips the removal of temporary
 * files. {@code sun.misc.Signal} is reached by reflection because javac always warns of it.
 */
public final class StopSignal implements AutoCloseable {
  private final CompletableFuture<Long> requestedAt = new CompletableFuture<>();
  private final Map<Object, Object> formerHandlers = new HashMap<>();
  private final Method handle;

  public StopSignal() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      handle = signal.getMethod("handle", signal, handlerType);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType,
              MethodHandles.dropArguments(
                  MethodHandles.lookup()
                      .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                      .bindTo((Runnable) this::signalled),
                  0,
                  signal));
      for (String name : List.of("TERM", "INT")) {
        Object named = signal.getConstructor(String.class).newInstance(name);
        formerHandlers.put(named, handle.invoke(null, named, handler));
      }
    } catch (ReflectiveOperationException e) {
      throw new CommandFailure("this Java cannot handle signals: " + e, e);
    }
  }

  public boolean isRequested() {
    return requestedAt.isDone();
  }

  /** Waits up to {@code limit}, and returns whether a stop is requested. */
  public boolean await(Duration limit) throws InterruptedException {
    try {
      requestedAt.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException | ExecutionException e) {
      return false;
    }
  }

  /** Runs the action on the request, or now if that has come. */
  @SuppressWarnings("FutureReturnValueIgnored") // The actions only pass the request on.
  public void then(Runnable action) {
    requestedAt.thenRun(action);
  }

  @Override
  public void close() {
    try {
      for (Map.Entry<Object, Object> former : formerHandlers.entrySet()) {
        handle.invoke(null, former.getKey(), former.getValue());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void signalled() {
    long now = System.nanoTime();
    // Some supervisors signal a process and then its group, which is one request.
    if (!requestedAt.complete(now) && now - requestedAt.join() > TimeUnit.SECONDS.toNanos(1)) {
      System.exit(1);
    }
  }
}

package dev.sheaf.cli.internal.work;

import dev.sheaf.worker.internal.slots.Slots;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Ends commands together with the processes that they started. On Linux it also finds those whose
 * parent has gone, by the run's {@code SHEAF_OUTCOME} in their environment.
 */
final class ProcessTree {
  /** Half of the time that the worker allows a handler that it has interrupted. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(Slots.STOP_GRACE_MS / 2);

  /** Bounds the chase of a process that cannot be killed and keeps starting others. */
  private static final int MAX_ROUNDS = 20;

  private ProcessTree() {}

  /**
   * Sends SIGTERM, and after a short while SIGKILL to those that remain.
   *
   * @param roots the commands' own processes, as far as they are known
   */
  static void end(Collection<RunFiles> runs, Collection<ProcessHandle> roots) {
    if (runs.isEmpty()) {
      return;
    }
    List<String> marks = runs.stream().map(RunFiles::mark).toList();
    // Found first: once a parent has gone, its children cannot be traced to it.
    Set<ProcessHandle> found = find(marks, roots);
    found.forEach(ProcessHandle::destroy);
    long start = System.nanoTime();
    while (found.stream().anyMatch(ProcessHandle::isAlive)
        && System.nanoTime() - start < GRACE_NANOS) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
    // A process may start another between the search and its own end.
    Set<ProcessHandle> killed = new LinkedHashSet<>();
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Set<ProcessHandle> left = find(marks, found);
      if (!killed.addAll(left)) {
        return;
      }
      left.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static Set<ProcessHandle> find(List<String> marks, Collection<ProcessHandle> roots) {
    Deque<ProcessHandle> next = new ArrayDeque<>(roots);
    next.removeIf(root -> !root.isAlive());
    Map<ProcessHandle, List<ProcessHandle>> children = new HashMap<>();
    for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
      process
          .parent()
          .ifPresent(
              parent -> children.computeIfAbsent(parent, unused -> new ArrayList<>()).add(process));
      if (isMarked(process, marks)) {
        next.add(process);
      }
    }
    Set<ProcessHandle> found = new LinkedHashSet<>();
    for (ProcessHandle process = next.poll(); process != null; process = next.poll()) {
      if (found.add(process)) {
        next.addAll(children.getOrDefault(process, List.of()));
      }
    }
    return found;
  }

  private static boolean isMarked(ProcessHandle process, List<String> marks) {
    try {
      byte[] environment = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ"));
      return Stream.of(new String(environment, StandardCharsets.ISO_8859_1).split("\0"))
          .filter(variable -> variable.startsWith(RunFiles.OUTCOME_VARIABLE + "="))
          .anyMatch(variable -> marks.stream().anyMatch(variable::endsWith));
    } catch (IOException goneOrNotOursOrNotLinux) {
      return false;
    }
  }
}

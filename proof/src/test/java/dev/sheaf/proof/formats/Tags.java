package dev.sheaf.proof.formats;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.shard.ClockMark;
import dev.sheaf.engine.internal.stage.Bucket;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Reply;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Every tag that this build can write, with its path and type. Samples miss those left at zero. */
final class Tags {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final String STATE = "dev.sheaf.engine.internal.shard.state.";
  private static final String WIRE = "dev.sheaf.protocol.internal.wire.";
  private static final Map<String, String> ROOTS =
      Map.ofEntries(
          Map.entry("M", STATE + "ShardCounters$Stored"),
          Map.entry("J", STATE + "StoredJob"),
          Map.entry("E", ErrorView.class.getName()),
          Map.entry("Q", STATE + "QueueState$Stored"),
          Map.entry("N", STATE + "Tenant$Stored"),
          Map.entry("O", STATE + "OrderKeyQueues$Stored"),
          Map.entry("A", STATE + "AsideRecords$Stored"),
          Map.entry("W", STATE + "Schedules$Group"),
          Map.entry("Y", STATE + "Schedules$Entry"),
          Map.entry("ROUTED", Policy.class.getName()),
          Map.entry("WORK_REQUEST", WorkRequest.class.getName()),
          Map.entry("OFFER", Offer.class.getName()),
          Map.entry("GRANT", Grant.class.getName()),
          Map.entry("MAIL", Mail.class.getName()),
          Map.entry("RESULTS", WIRE + "Result$Results"),
          Map.entry("CLOCK_MARK", ClockMark.class.getName()),
          Map.entry("REQUEST", Request.class.getName()),
          Map.entry("REPLY", Reply.class.getName()));

  private Tags() {}

  static Set<String> all() throws ClassNotFoundException {
    Set<String> tags = new TreeSet<>();
    for (Map.Entry<String, String> root : ROOTS.entrySet()) {
      add(root.getKey(), Class.forName(root.getValue()), tags);
    }
    return tags;
  }

  private static void add(String path, Type declared, Set<String> tags) {
    if (declared instanceof ParameterizedType generic) {
      Stream.of(generic.getActualTypeArguments()).forEach(each -> add(path + "[]", each, tags));
      return;
    }
    Class<?> type = (Class<?>) declared;
    if (type.isEnum()) {
      Stream.of(type.getEnumConstants()).forEach(constant -> tags.add(path + " " + constant));
    } else if (type.isSealed()) {
      for (Class<?> alternative : type.getPermittedSubclasses()) {
        String name = path + ":" + alternative.getSimpleName();
        tags.add(name);
        add(name, alternative, tags);
      }
    } else if (type.isRecord() || type.getName().equals(ROOTS.get("J")) || type == Bucket.class) {
      JACKSON
          .getSerializationConfig()
          .introspect(JACKSON.constructType(type))
          .findProperties()
          .stream()
          .filter(property -> property.hasField() || property.hasConstructorParameter())
          .forEach(property -> add(path + "." + property.getName(), typeOf(property), tags));
    } else {
      tags.add(path + " " + (type.getName().startsWith("dev.") ? "packed" : type.getSimpleName()));
    }
  }

  private static Type typeOf(BeanPropertyDefinition property) {
    return property.hasField()
        ? property.getField().getAnnotated().getGenericType()
        : property.getGetter().getAnnotated().getGenericReturnType();
  }
}

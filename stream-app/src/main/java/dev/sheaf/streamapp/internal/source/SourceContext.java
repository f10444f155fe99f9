package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.metrics.SourceMeters;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;

/**
 * What all the sources of an instance share.
 *
 * @param instance unique to this run of it
 */
record SourceContext(
    String instance,
    Offsets offsets,
    SourceSettings settings,
    ConfigCopy config,
    OptionalTopic notesTopic,
    NoteWriter notes,
    IntakeWatch intake,
    SourceMeters meters) {
  KafkaClients kafka() {
    return offsets.kafka();
  }
}

/** Apache Kafka, run inside this process for the demo, development and tests. */
@NullMarked
package dev.sheaf.cli.internal.broker;

import org.jspecify.annotations.NullMarked;

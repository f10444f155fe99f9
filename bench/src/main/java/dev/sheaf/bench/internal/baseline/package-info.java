/** Plain Kafka Streams applications and another job queue, to compare Sheaf with. */
@NullMarked
package dev.sheaf.bench.internal.baseline;

import org.jspecify.annotations.NullMarked;

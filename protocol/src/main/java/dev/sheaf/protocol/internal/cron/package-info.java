/** Schedules: cron expressions, and groups of entries as users put them and as shards show them. */
@NullMarked
package dev.sheaf.protocol.internal.cron;

import org.jspecify.annotations.NullMarked;

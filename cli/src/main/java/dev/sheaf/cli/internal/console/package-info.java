/** A command's streams, tables and signals. */
@NullMarked
package dev.sheaf.cli.internal.console;

import org.jspecify.annotations.NullMarked;

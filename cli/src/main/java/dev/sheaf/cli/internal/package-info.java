/** The sheaf command: flags, output and logging, and one class for each subcommand. */
@NullMarked
package dev.sheaf.cli.internal;

import org.jspecify.annotations.NullMarked;

/**
 * The sheaf command: flags, output and logging, and one class for each subcommand. The enums that
 * flags take have lower-case constants, so that picocli names them as users type them.
 */
@NullMarked
package dev.sheaf.cli.internal;

import org.jspecify.annotations.NullMarked;

/** The flags and value types that several commands share. */
@NullMarked
package dev.sheaf.cli.internal.flags;

import org.jspecify.annotations.NullMarked;

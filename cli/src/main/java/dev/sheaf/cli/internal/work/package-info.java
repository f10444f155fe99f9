/** A worker that prints its jobs or gives them to a program. */
@NullMarked
package dev.sheaf.cli.internal.work;

import org.jspecify.annotations.NullMarked;

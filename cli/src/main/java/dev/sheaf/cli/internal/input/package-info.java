/** Reads enqueues from files and pipes, in the forms that people save them in. */
@NullMarked
package dev.sheaf.cli.internal.input;

import org.jspecify.annotations.NullMarked;

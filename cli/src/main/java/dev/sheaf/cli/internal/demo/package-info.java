/** A whole Sheaf in one process, for a first look. */
@NullMarked
package dev.sheaf.cli.internal.demo;

import org.jspecify.annotations.NullMarked;

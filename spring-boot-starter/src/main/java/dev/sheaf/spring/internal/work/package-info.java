/** Runs the worker while the application runs. */
@NullMarked
package dev.sheaf.spring.internal.work;

import org.jspecify.annotations.NullMarked;

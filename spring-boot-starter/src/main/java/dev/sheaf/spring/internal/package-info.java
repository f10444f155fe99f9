/** The settings under {@code sheaf}. */
@NullMarked
package dev.sheaf.spring.internal;

import org.jspecify.annotations.NullMarked;

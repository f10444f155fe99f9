/** Checks a large payload and derives its key, from its text and with no tree. */
@NullMarked
package dev.sheaf.client.internal.text;

import org.jspecify.annotations.NullMarked;

/** Binds payloads with the application's mapper, of Jackson 2 or 3. */
@NullMarked
package dev.sheaf.spring.internal.json;

import org.jspecify.annotations.NullMarked;

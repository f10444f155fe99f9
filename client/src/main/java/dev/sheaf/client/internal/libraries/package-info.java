/** What Sheaf needs of the libraries that an application chooses. */
@NullMarked
package dev.sheaf.client.internal.libraries;

import org.jspecify.annotations.NullMarked;

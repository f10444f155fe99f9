/** Puts the test kit in the service's place. Only tests load these classes. */
@NullMarked
package dev.sheaf.spring.internal.test;

import org.jspecify.annotations.NullMarked;

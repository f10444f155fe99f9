/** Sheaf in a Spring Boot application: handlers as beans, the outbox, and test slices. */
@NullMarked
package dev.sheaf.spring;

import org.jspecify.annotations.NullMarked;

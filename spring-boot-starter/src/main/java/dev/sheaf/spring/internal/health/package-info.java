/** What Actuator shows, on Spring Boot 3 and 4. */
@NullMarked
package dev.sheaf.spring.internal.health;

import org.jspecify.annotations.NullMarked;

/** The commands that run the service. */
@NullMarked
package dev.sheaf.cli.internal.serve;

import org.jspecify.annotations.NullMarked;

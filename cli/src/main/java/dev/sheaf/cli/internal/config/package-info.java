/** The commands that read and change the configuration. */
@NullMarked
package dev.sheaf.cli.internal.config;

import org.jspecify.annotations.NullMarked;

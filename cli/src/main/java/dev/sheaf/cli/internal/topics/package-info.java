/** The command that plans, creates and checks the topics. */
@NullMarked
package dev.sheaf.cli.internal.topics;

import org.jspecify.annotations.NullMarked;

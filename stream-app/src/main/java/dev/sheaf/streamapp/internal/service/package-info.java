/** Starts, watches and stops one instance of the service. */
@NullMarked
package dev.sheaf.streamapp.internal.service;

import org.jspecify.annotations.NullMarked;

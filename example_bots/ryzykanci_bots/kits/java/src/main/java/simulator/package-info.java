/**
 * The whole game, for bots that search, and what one seat can know of it.
 *
 * <p>Start with {@link simulator.State}. Cards, threats, views, events and results are the
 * protocol's own types. Whatever the rules forbid throws an {@link IllegalArgumentException}.
 */
package simulator;

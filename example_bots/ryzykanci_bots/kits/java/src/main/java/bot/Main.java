package bot;

import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.util.concurrent.TimeUnit;
import ryzykanci.v1.BotMessage;
import ryzykanci.v1.Hello;
import ryzykanci.v1.RefereeServiceGrpc;

/** The bot's end of the stream. */
public final class Main {
  private static final String UNIX = "unix://";
  private static final String BY_HAND =
      """
      This is a bot for Ryzykanci. The referee starts it, so run this in its folder:

          ryzykanci play . greedy

      To start it yourself, say in a debugger, run `ryzykanci play attach greedy` and set the two
      variables that it prints.
      """;

  private Main() {}

  public static void main(String[] args) {
    // An explicit exit, because threads that a strategy has started would keep the JVM alive.
    System.exit(run());
  }

  /** Returns the exit status. */
  private static int run() {
    String address = System.getenv().getOrDefault("RYZYKANCI_ADDRESS", "");
    String token = System.getenv().getOrDefault("RYZYKANCI_TOKEN", "");
    if (address.isEmpty() || token.isEmpty()) {
      System.err.print(BY_HAND);
      return 2;
    }

    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    ManagedChannel channel;
    try {
      channel = connect(address, loop);
    } catch (IllegalArgumentException error) {
      System.err.println("RYZYKANCI_ADDRESS must be unix:///path or host:port, not " + address);
      return 2;
    }
    try {
      play(channel, token);
      return 0;
    } catch (StatusException | InterruptedException error) {
      Throwable reason = error.getCause() == null ? error : error.getCause();
      System.err.println("Lost the referee at " + address + ": " + reason);
      return 1;
    } finally {
      // The JVM is slow to exit while a thread waits on a socket.
      loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(200);
    }
  }

  /** Uses the JDK's own sockets, which need no native library, and goes through no proxy. */
  private static ManagedChannel connect(String address, EventLoopGroup loop) {
    NettyChannelBuilder builder;
    if (address.startsWith(UNIX)) {
      var socket = UnixDomainSocketAddress.of(address.substring(UNIX.length()));
      builder =
          NettyChannelBuilder.forAddress(socket)
              .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
              .withOption(ChannelOption.SO_KEEPALIVE, null); // Only TCP has it.
    } else {
      URI uri = URI.create("//" + address);
      builder =
          NettyChannelBuilder.forAddress(new InetSocketAddress(uri.getHost(), uri.getPort()))
              .channelType(NioSocketChannel.class);
    }
    return builder
        .eventLoopGroup(loop)
        .overrideAuthority("localhost")
        .usePlaintext()
        .disableRetry()
        .maxInboundMessageSize(Integer.MAX_VALUE)
        .build();
  }

  private static void play(ManagedChannel channel, String token)
      throws StatusException, InterruptedException {
    try {
      Games games = new Games(Strategy::new);
      var stream = RefereeServiceGrpc.newBlockingV2Stub(channel).play();
      Hello hello = Hello.newBuilder().setToken(token).setMaxGames(Bot.MAX_GAMES).build();
      stream.write(BotMessage.newBuilder().setHello(hello).build());
      for (var message = stream.read(); message != null; message = stream.read()) {
        BotMessage reply = BotMessage.newBuilder().setAnswers(games.answer(message)).build();
        Thread.interrupted(); // A strategy's stray interrupt must not break the stream.
        stream.write(reply);
      }
    } finally {
      channel.shutdownNow().awaitTermination(200, TimeUnit.MILLISECONDS);
    }
  }
}

// A real OpenID provider on loopback. Its arguments are the client's secret and redirect addresses.
// It prints its issuer. Each line of stdin is a JSON object that says how to behave from then on:
//
//   person      the claims of whoever signs in
//   idToken     claims to change in the ID token, which is then signed again (null removes one)
//   signature   "forged" signs with another key under the same key ID, and "none" does not sign
//   newKey      replaces the signing key
//   postOnly    takes the client's secret only in the body
//   merge       by path, keys to change in the JSON answer (null removes one)
//   replace     by path, the status and the body to answer with instead
//   hang        a path that never gets an answer
//   down        stops listening

import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import Provider from "oidc-provider";

const [secret, ...redirects] = process.argv.slice(2);
const makeKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const merged = (old, changes) =>
  Object.fromEntries(Object.entries({ ...old, ...changes }).filter(([, value]) => value !== null));

let key = makeKey();
let kid = randomUUID();
let told = {};

function tampered(idToken) {
  const claims = merged(JSON.parse(Buffer.from(idToken.split(".")[1], "base64url")), told.idToken);
  if (told.signature === "none") return `${encode({ alg: "none", kid })}.${encode(claims)}.`;
  const text = `${encode({ alg: "RS256", kid })}.${encode(claims)}`;
  const signature = sign("sha256", Buffer.from(text), told.signature === "forged" ? makeKey() : key);
  return `${text}.${signature.toString("base64url")}`;
}

/** The provider's own sign-in pages load fonts from the internet. */
async function signInPage(provider, ctx) {
  if (ctx.path === "/login") {
    ctx.type = "html";
    ctx.body = '<link rel="icon" href="data:,"><a href="/login/yes">Continue</a>';
    return;
  }
  let result = { error: "access_denied", error_description: "The person said no." };
  if (ctx.path === "/login/yes") {
    const grant = new provider.Grant({ accountId: "someone", clientId: "contest" });
    grant.addOIDCScope("openid email");
    result = { login: { accountId: "someone" }, consent: { grantId: await grant.save() } };
  }
  ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, result));
}

function makeProvider() {
  const method = told.postOnly ? "client_secret_post" : "client_secret_basic";
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "contest", client_secret: secret, redirect_uris: redirects, token_endpoint_auth_method: method },
    ],
    clientAuthMethods: [method],
    jwks: { keys: [{ ...key.export({ format: "jwk" }), kid }] },
    claims: { email: ["email", "email_verified"] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    interactions: { url: () => "/login" },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...told.person }) }),
  });
  provider.use(async (ctx, next) => {
    if (ctx.path === told.hang) return console.log("hanging"), new Promise(() => {});
    if (ctx.path.startsWith("/login")) return signInPage(provider, ctx);
    await next();
    if (ctx.body?.id_token && (told.idToken || told.signature)) ctx.body.id_token = tampered(ctx.body.id_token);
    if (told.merge?.[ctx.path]) ctx.body = merged(ctx.body, told.merge[ctx.path]);
    if (told.replace?.[ctx.path]) [ctx.status, ctx.body] = told.replace[ctx.path];
  });
  return provider.callback();
}

console.info = console.warn; // The provider's notices stay out of stdout.
const server = createServer((request, response) => handle(request, response));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address();
const issuer = `http://127.0.0.1:${port}`;
let handle = makeProvider();
console.log(issuer);

for await (const line of createInterface(process.stdin)) {
  const before = told;
  told = JSON.parse(line);
  if (told.newKey) [key, kid] = [makeKey(), randomUUID()];
  if (told.newKey || told.postOnly !== before.postOnly) handle = makeProvider();
  if (told.down) server.close().closeAllConnections();
  else if (!server.listening) await once(server.listen(port, "127.0.0.1"), "listening");
  console.log("ready");
}
process.exit();

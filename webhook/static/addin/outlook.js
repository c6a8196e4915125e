// The open item, whether it is being read or written, in the service's terms.

const item = () => Office.context.mailbox.item;

/** Run one of Office's callback methods as a promise. */
function call(target, method, ...parameters) {
  return new Promise((resolve, reject) => {
    target[method](...parameters, (result) =>
      result.status === Office.AsyncResultStatus.Succeeded ? resolve(result.value) : reject(new Error(result.error.message)),
    );
  });
}

export const supports = (set, version) => Office.context.requirements.isSetSupported(set, version);

/** While composing, an item's fields are objects with methods. */
export const composing = () => typeof item().subject?.getAsync === "function";

export async function message() {
  const text = await call(item().body, "getAsync", Office.CoercionType.Text);
  if (composing()) return { text, subject: await call(item().subject, "getAsync"), sent: new Date().toISOString() };
  const { internetMessageId: id, subject, from } = item();
  return { id, text, subject, author: from?.emailAddress, sent: (await sent()).toISOString() };
}

/** Outlook offers only the time at which its own copy was made, so prefer the Date header. */
async function sent() {
  const headers = supports("Mailbox", "1.8") ? await call(item(), "getAllInternetHeadersAsync") : "";
  const stated = new Date(/^Date:\s*(.+)/im.exec(headers)?.[1]);
  return Number.isNaN(stated.getTime()) ? item().dateTimeCreated : stated;
}

/** Everyone on the item, once each. */
export async function people() {
  const { from, to, cc } = item();
  const groups = composing() ? await Promise.all([call(to, "getAsync"), call(cc, "getAsync")]) : [from, to, cc];
  const named = groups.flat().filter((person) => person?.emailAddress?.includes("@"));
  return [...new Map(named.map((person) => [person.emailAddress.toLowerCase(), person.displayName ?? ""]))].map(
    ([email, name]) => ({ email, name }),
  );
}

export const addToCc = (recipient) => call(item().cc, "addAsync", [recipient]);

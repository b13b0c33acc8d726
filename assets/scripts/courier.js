// Fetches scenes of a visitor's own file through their own connection. See ui/scenes.py.

import { courier } from "./parts.js";

const waiting = new Map();
let asked = 0;

export default function ({ data, setTriggerValue }) {
  waiting.get(data.number)?.(data.scene);
  courier.fetch = (request, patience) => {
    const number = ++asked;
    return new Promise((resolve) => {
      waiting.set(number, resolve);
      setTimeout(resolve, patience, null);
      setTriggerValue("request", { ...request, number });
    }).finally(() => waiting.delete(number));
  };
}

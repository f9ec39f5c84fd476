// Preloaded into a dispatcher, this makes it pass over the parcels that it should catch up on from the store.
if (process.argv.includes('hook-dispatcher')) {
  const { Reader } = await import('#engine/store');
  const { takeStored } = Reader.prototype;
  Reader.prototype.takeStored = async function () {
    return (await takeStored.call(this)).filter(({ type }) => type !== 'parcel:sent');
  };
}
